import { createRequire } from 'node:module';

const HANDLER_EXPORT = 'export{handler};';

/**
 * Moves a handler's bundle into a function, where V8 sees which variables never change and compiles them as constants.
 * At the top of a module it does that only for `const`, which esbuild writes as `var`. Other code is left as it is.
 */
export function inFunctionScope(code: string): string {
  const exportAt = code.lastIndexOf(HANDLER_EXPORT);
  if (exportAt < 0) return code;
  // Like esbuild, it is missing from an installed package.
  const { parse } = createRequire(import.meta.url)('es-module-lexer') as typeof import('es-module-lexer');
  let imports = '';
  let body = '';
  let at = 0;
  for (const { type, importStart, importEnd } of parse(code)[0]) {
    if (type !== 'static') continue;
    imports += `${code.slice(importStart, importEnd)};`;
    body += code.slice(at, importStart);
    at = importEnd;
  }
  body += code.slice(at, exportAt);
  const licences = code.slice(exportAt + HANDLER_EXPORT.length);
  return `${imports}export const handler=(function(){${body};return handler})();${licences}`;
}
