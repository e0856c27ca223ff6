import { expect, test } from 'vitest';
import { inFunctionScope } from '../../lib/function-scope.ts';

const load = (code) => import(`data:text/javascript,${encodeURIComponent(code)}`);

test('a bundle works as before, wherever its imports stand and whatever its strings say', async () => {
  const code = `var quoted='import"none";export{handler};';import{sep}from"node:path";import"node:os";
async function handler(){return[quoted,sep,(await import("node:path")).sep,typeof import.meta.url,scope]}
var scope=(()=>{try{return typeof arguments}catch{}})();export{handler};\n/*! Licence */`;
  const wrapped = inFunctionScope(code);
  const { handler } = await load(wrapped);
  expect(await handler()).toEqual(['import"none";export{handler};', '/', '/', 'string', 'object']);
  expect(wrapped.endsWith('/*! Licence */')).toBe(true);
});

test('a program with no handler is left as it is', () => {
  const program = 'import"node:os";await 1;';
  expect(inFunctionScope(program)).toBe(program);
});
