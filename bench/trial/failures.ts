// The test runs that every set uses, each with a fault of the set's own.
import { ciLog, planted } from "./material.ts";

const SANITIZED = "-std=c99 -Wall -Wextra -Wconversion -Wfloat-equal -g -fsanitize=address,undefined";
const XPATH_TESTS = ["datatypes", "helpers", "xpath1_parser", "xpath2_functions", "xpath2_constructors"];

export const elementpathLog = (runner: "pytest" | "unittest", right: string, wrong: string) =>
  ciLog(planted("sissaschool/elementpath", { file: "elementpath/helpers.py", right, wrong }), [
    "python3 -m compileall elementpath",
    `python3 -m ${runner} -v ${XPATH_TESTS.map((name) => `tests/test_${name}.py`).join(" ")}`,
  ]);

export const tinyexprLog = (right: string, wrong: string) =>
  ciLog(planted("codeplea/tinyexpr", { file: "tinyexpr.c", right, wrong }), [
    "gcc -v",
    `make -k smoke example example2 example3 repl CCFLAGS="${SANITIZED}" LFLAGS=-lm`,
  ]);

export const postalMimeLog = (reporter: "spec" | "tap", file: string, right: string, wrong: string) =>
  ciLog(planted("postalsys/postal-mime", { file, right, wrong }), [
    "node -p process.versions",
    `node --test --test-concurrency=1 --test-skip-pattern="linear time" --test-reporter=${reporter} test/*-test.js`,
  ]);

export const brokenJsonpath = (file: string, right: string, wrong: string) =>
  planted("jg-rp/python-jsonpath", { file, right, wrong });

/** The tests that are left out need git submodules or optional packages. */
export const JSONPATH_TESTS = "python3 -m pytest -v --ignore tests/test_compliance.py --ignore tests/test_nts.py";
