import type { Cloud } from '../cloud.ts';
import { type Api, jsonApi } from '../gateway/protocols.ts';

/** Each account has one trail of all management events, which is logging if `logs(account).trail` says so. */
export function cloudTrailApi(cloud: Cloud): Api {
  return jsonApi({
    DescribeTrails: (_input, { caller }) => ({
      trailList: [{ Name: 'main', TrailARN: `arn:aws:cloudtrail:us-east-1:${caller.account}:trail/main` }],
    }),
    GetTrailStatus: (_input, { caller }) => ({ IsLogging: cloud.logs(caller.account).trail }),
    GetEventSelectors: () => ({ EventSelectors: [{ ReadWriteType: 'All', IncludeManagementEvents: true }] }),
  });
}
