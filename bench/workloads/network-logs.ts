import { type Random, times } from './random.ts';
import { ACCOUNT, isoTime, type LineWriter, privateIp, publicIp, REGION, webRequests } from './traffic.ts';

const TLS = ['TLS_AES_128_GCM_SHA256 TLSv1.3', 'ECDHE-RSA-AES128-GCM-SHA256 TLSv1.2'];

export function albLines(random: Random): LineWriter {
  const nextRequest = webRequests(random);
  const balancer = `app/shop/${random.hex(16)}`;
  const certificate = `arn:aws:acm:${REGION}:${ACCOUNT}:certificate/${random.uuid()}`;
  const groups = ['web', 'api', 'search', 'media'].map((name, index) => ({
    arn: `arn:aws:elasticloadbalancing:${REGION}:${ACCOUNT}:targetgroup/${name}/${random.hex(16)}`,
    priority: index * 10,
    targets: times(12, () => `${privateIp(random)}:8080`),
  }));
  const microTime = (time: number): string => isoTime(time).replace('Z', `${random.int(100, 999)}Z`);

  return (time) => {
    const { method, path, status, durationMs, bytes, client } = nextRequest();
    const group = random.popular(groups);
    const reached = status !== 503;
    const target = reached ? random.pick(group.targets) : '-';
    const targetStatus = reached ? status : '-';
    const http2 = random.chance(0.7);
    return [
      `${http2 ? 'h2' : 'https'} ${microTime(time)} ${balancer} ${client.ip}:${random.int(1024, 65_535)} ${target}`,
      reached ? `0.00${random.int(0, 2)} ${(durationMs / 1000).toFixed(3)} 0.000` : '-1 -1 -1',
      `${status} ${targetStatus} ${Math.round(random.around(400))} ${bytes}`,
      `"${method} https://shop.example.com:443${path} HTTP/${http2 ? '2.0' : '1.1'}" "${client.agent}"`,
      `${random.popular(TLS)} ${group.arn} "Root=1-${Math.floor(time / 1000).toString(16)}-${random.hex(24)}"`,
      `"shop.example.com" "${certificate}" ${group.priority} ${microTime(time - Math.ceil(durationMs))}`,
      `"forward" "-" "-" "${target}" "${targetStatus}" "-" "-" TID_${random.hex(32)}`,
    ].join(' ');
  };
}

export const VPC_FLOW_HEADER: string =
  'version account-id interface-id srcaddr dstaddr srcport dstport protocol packets bytes start end action log-status';

export function vpcFlowLines(random: Random): LineWriter {
  const interfaces = times(200, () => ({ id: `eni-0${random.hex(16)}`, ip: privateIp(random) }));
  const peers = times(20_000, () => (random.chance(0.4) ? privateIp(random) : publicIp(random)));
  const ports = [443, 8080, 5432, 53, 6379, 80, 22, 123, 9092, 3389];

  return (time) => {
    const { id, ip } = random.popular(interfaces);
    const end = Math.floor(time / 1000);
    const period = `${end - random.int(1, 60)} ${end}`;
    if (random.chance(0.005)) return `2 ${ACCOUNT} ${id} - - - - - - - ${period} - NODATA`;
    const [peer, port, ephemeral] = [random.popular(peers), random.popular(ports), random.int(32_768, 60_999)];
    const ends = random.chance(0.5) ? `${peer} ${ip} ${ephemeral} ${port}` : `${ip} ${peer} ${port} ${ephemeral}`;
    const packets = Math.ceil(random.around(9));
    const traffic = `${port === 53 || port === 123 ? 17 : 6} ${packets} ${packets * random.int(40, 1400)}`;
    return `2 ${ACCOUNT} ${id} ${ends} ${traffic} ${period} ${random.chance(0.93) ? 'ACCEPT' : 'REJECT'} OK`;
  };
}
