#!/usr/bin/env node
import "../dist/programs/local-worker.js";
