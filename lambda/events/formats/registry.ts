import '../ecs-fields.ts';

/** What `format:` in a rule may be, and what `event.dataset` holds. */
export const FORMAT_NAMES: readonly string[] =
  'alb alb-connection nlb classic-elb cloudfront s3-access vpc-flow cloudtrail waf route53 route53-resolver network-firewall api-gateway postgresql mysql-slow mysql-audit lambda docker cri fluent-bit json gelf logfmt access-log nginx-error apache-error syslog csv text-log text'.split(
    ' ',
  );
