#!/usr/bin/env node
import "../dist/programs/localagentbridge.js";
