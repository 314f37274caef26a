// Runs a module from the tests' Python environment, such as `ruff check`.
import { run, venvProgram } from './run.mjs';

run(venvProgram('.venv', 'python'), ['-m', ...process.argv.slice(2)]);
