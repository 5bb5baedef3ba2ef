// Preloaded into each Node process of a test run. Hundreds of them start this build, and live for a second or two. They
// share the compiler's bytecode, as NODE_COMPILE_CACHE lets them from Node 22, and skip the optimiser.
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const paths = require('node:path');

const COMPILER = /[\\/](ts-morph|ts-morph-common|@ts-morph.common.dist.typescript)\.js$/;
const folder = process.env.PREWRITE_TEST_COMPILE_CACHE;

function compileCached(module, text, filename) {
  require('node:v8').setFlagsFromString('--max-optimized-bytecode-size=0');
  const path = paths.join(folder, `${paths.basename(filename)}-${text.length}`);
  const cachedData = existsSync(path) ? readFileSync(path) : undefined;
  const script = new (require('node:vm').Script)(Module.wrap(text), { filename, cachedData });
  function save() {
    if (!existsSync(folder) || existsSync(path)) return;
    writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  }
  // By then the functions that were called are compiled too. A resident process is killed, and sees no exit.
  process.once('exit', save);
  setTimeout(save, 1000).unref();
  const scope = [module.exports, Module.createRequire(filename), module, filename, paths.dirname(filename)];
  return script.runInThisContext().apply(module.exports, scope);
}

if (folder && /[\\/]dist[\\/](bin|resident|alone)\.js$/.test(process.argv[1] ?? '')) {
  const compile = Module.prototype._compile;
  Module.prototype._compile = function (text, filename, ...more) {
    return COMPILER.test(filename)
      ? compileCached(this, text, filename)
      : compile.call(this, text, filename, ...more);
  };
}
