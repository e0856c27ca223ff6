/** A CloudWatch export task writes each event's time and a space before its first line. */
const STAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z(?: |$)/;
const STAMP_LENGTH = '2027-01-04T16:20:00.000Z'.length;

/** `<task id>/<stream>/000000.gz` */
export const EXPORT_KEY: RegExp = /(?:^|\/)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\/.+\/\d{6}(?:\.gz)?$/;

export function exportStampOf(line: string): string | undefined {
  return STAMP.test(line) ? line.slice(0, STAMP_LENGTH) : undefined;
}

export function withoutExportStamp(line: string): string {
  return STAMP.test(line) ? line.slice(STAMP_LENGTH + 1) : line;
}
