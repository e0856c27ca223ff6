import * as ecs from '../ecs-fields.ts';
import { defineField } from '../field.ts';
import type { Targets } from '../mapping/table.ts';

/** What Fluent Bit adds on EKS and ECS, either to an envelope or among an application's own members. */
export const CONTAINER_TARGETS: Targets = {
  'kubernetes.pod_name': ecs.ORCHESTRATOR_RESOURCE_NAME,
  'kubernetes.pod_id': ecs.ORCHESTRATOR_RESOURCE_ID,
  'kubernetes.namespace_name': ecs.ORCHESTRATOR_NAMESPACE,
  'kubernetes.container_name': ecs.CONTAINER_NAME,
  'kubernetes.container_image': ecs.CONTAINER_IMAGE_NAME,
  'kubernetes.docker_id': ecs.CONTAINER_ID,
  'kubernetes.host': ecs.HOST_NAME,
  ecs_cluster: ecs.ORCHESTRATOR_CLUSTER_NAME,
  ecs_task_arn: defineField('aws.ecs.task_arn', 'keyword'),
  ecs_task_definition: defineField('aws.ecs.task_definition', 'keyword'),
};
