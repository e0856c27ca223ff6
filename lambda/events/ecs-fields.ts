/** The Elastic Common Schema fields that parsers fill. A constant is named after its path. */
import { defineField, type Field } from './field.ts';

/** In nanoseconds. */
export const EVENT_DURATION: Field = defineField('event.duration', 'long');
/** `success` or `failure`. An HTTP status from 400 up is a failure, and so is a blocked or rejected request. */
export const EVENT_OUTCOME: Field = defineField('event.outcome', 'keyword');
export const EVENT_ACTION: Field = defineField('event.action', 'keyword');
export const EVENT_PROVIDER: Field = defineField('event.provider', 'keyword');
export const EVENT_ID: Field = defineField('event.id', 'keyword');
export const EVENT_START: Field = defineField('event.start', 'date');
export const EVENT_END: Field = defineField('event.end', 'date');

export const LOG_LOGGER: Field = defineField('log.logger', 'keyword');
export const LOG_ORIGIN_FILE_NAME: Field = defineField('log.origin.file.name', 'keyword');
export const LOG_ORIGIN_FILE_LINE: Field = defineField('log.origin.file.line', 'long');
export const LOG_ORIGIN_FUNCTION: Field = defineField('log.origin.function', 'keyword');
export const LOG_SYSLOG_FACILITY_CODE: Field = defineField('log.syslog.facility.code', 'long');
export const LOG_SYSLOG_SEVERITY_CODE: Field = defineField('log.syslog.severity.code', 'long');
export const LOG_SYSLOG_MSGID: Field = defineField('log.syslog.msgid', 'keyword');

export const ERROR_TYPE: Field = defineField('error.type', 'keyword');
export const ERROR_CODE: Field = defineField('error.code', 'keyword');
export const ERROR_MESSAGE: Field = defineField('error.message', 'text');
export const ERROR_STACK_TRACE: Field = defineField('error.stack_trace', 'text');

/** An X-Ray id is held without `Root=`, so that it is the same in every service's log. */
export const TRACE_ID: Field = defineField('trace.id', 'keyword');
export const SPAN_ID: Field = defineField('span.id', 'keyword');
export const TRANSACTION_ID: Field = defineField('transaction.id', 'keyword');

export const HTTP_VERSION: Field = defineField('http.version', 'keyword');
export const HTTP_REQUEST_ID: Field = defineField('http.request.id', 'keyword');
export const HTTP_REQUEST_METHOD: Field = defineField('http.request.method', 'keyword');
export const HTTP_REQUEST_REFERRER: Field = defineField('http.request.referrer', 'keyword');
export const HTTP_REQUEST_BYTES: Field = defineField('http.request.bytes', 'long');
export const HTTP_RESPONSE_STATUS_CODE: Field = defineField('http.response.status_code', 'long');
export const HTTP_RESPONSE_BYTES: Field = defineField('http.response.bytes', 'long');
export const HTTP_RESPONSE_BODY_BYTES: Field = defineField('http.response.body.bytes', 'long');
export const HTTP_RESPONSE_MIME_TYPE: Field = defineField('http.response.mime_type', 'keyword');
export const URL_SCHEME: Field = defineField('url.scheme', 'keyword');
export const URL_DOMAIN: Field = defineField('url.domain', 'keyword');
export const URL_PORT: Field = defineField('url.port', 'long');
export const URL_PATH: Field = defineField('url.path', 'keyword');
export const URL_QUERY: Field = defineField('url.query', 'keyword');
export const USER_AGENT_ORIGINAL: Field = defineField('user_agent.original', 'keyword');

export const SOURCE_IP: Field = defineField('source.ip', 'ip');
/** Set instead of `source.ip` when the log gives something else, such as a host name. */
export const SOURCE_ADDRESS: Field = defineField('source.address', 'keyword');
export const SOURCE_PORT: Field = defineField('source.port', 'long');
export const SOURCE_GEO_COUNTRY_ISO_CODE: Field = defineField('source.geo.country_iso_code', 'keyword');
export const DESTINATION_IP: Field = defineField('destination.ip', 'ip');
export const DESTINATION_ADDRESS: Field = defineField('destination.address', 'keyword');
export const DESTINATION_PORT: Field = defineField('destination.port', 'long');
export const NETWORK_TRANSPORT: Field = defineField('network.transport', 'keyword');
export const NETWORK_PROTOCOL: Field = defineField('network.protocol', 'keyword');
export const NETWORK_IANA_NUMBER: Field = defineField('network.iana_number', 'keyword');
export const NETWORK_TYPE: Field = defineField('network.type', 'keyword');
export const NETWORK_DIRECTION: Field = defineField('network.direction', 'keyword');
export const NETWORK_BYTES: Field = defineField('network.bytes', 'long');
export const NETWORK_PACKETS: Field = defineField('network.packets', 'long');
export const NETWORK_FORWARDED_IP: Field = defineField('network.forwarded_ip', 'ip');
export const TLS_CIPHER: Field = defineField('tls.cipher', 'keyword');
export const TLS_VERSION: Field = defineField('tls.version', 'keyword');
export const TLS_VERSION_PROTOCOL: Field = defineField('tls.version_protocol', 'keyword');
export const TLS_CLIENT_SERVER_NAME: Field = defineField('tls.client.server_name', 'keyword');
export const DNS_QUESTION_NAME: Field = defineField('dns.question.name', 'keyword');
export const DNS_QUESTION_TYPE: Field = defineField('dns.question.type', 'keyword');
export const DNS_QUESTION_CLASS: Field = defineField('dns.question.class', 'keyword');
export const DNS_RESPONSE_CODE: Field = defineField('dns.response_code', 'keyword');
export const RULE_ID: Field = defineField('rule.id', 'keyword');
export const RULE_NAME: Field = defineField('rule.name', 'keyword');

export const HOST_NAME: Field = defineField('host.name', 'keyword');
export const PROCESS_PID: Field = defineField('process.pid', 'long');
export const PROCESS_NAME: Field = defineField('process.name', 'keyword');
export const PROCESS_THREAD_NAME: Field = defineField('process.thread.name', 'keyword');
export const PROCESS_THREAD_ID: Field = defineField('process.thread.id', 'long');
export const USER_ID: Field = defineField('user.id', 'keyword');
export const USER_NAME: Field = defineField('user.name', 'keyword');
export const SERVICE_VERSION: Field = defineField('service.version', 'keyword');

export const FAAS_NAME: Field = defineField('faas.name', 'keyword');
export const FAAS_ID: Field = defineField('faas.id', 'keyword');
export const FAAS_VERSION: Field = defineField('faas.version', 'keyword');
/** Lambda's request id. */
export const FAAS_EXECUTION: Field = defineField('faas.execution', 'keyword');
export const FAAS_COLDSTART: Field = defineField('faas.coldstart', 'boolean');

export const CONTAINER_ID: Field = defineField('container.id', 'keyword');
export const CONTAINER_NAME: Field = defineField('container.name', 'keyword');
export const CONTAINER_IMAGE_NAME: Field = defineField('container.image.name', 'keyword');
export const ORCHESTRATOR_CLUSTER_NAME: Field = defineField('orchestrator.cluster.name', 'keyword');
export const ORCHESTRATOR_NAMESPACE: Field = defineField('orchestrator.namespace', 'keyword');
/** The pod. */
export const ORCHESTRATOR_RESOURCE_NAME: Field = defineField('orchestrator.resource.name', 'keyword');
export const ORCHESTRATOR_RESOURCE_ID: Field = defineField('orchestrator.resource.id', 'keyword');
