#!/usr/bin/env node
// From Node 22 on, compiled code is kept between runs.
require('node:module').enableCompileCache?.();
require(process.argv[2] === 'check' ? '../dist/lib/check.js' : '../dist/lib/cli.js');
