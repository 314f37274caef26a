// The first code to run. It is built for old Nodes, and uses nothing that they lack until the check passes.
import { nodeProblem } from './node-version';

/** The entry point's bundle, relative to this file. The build fills it in. */
declare const BUNDLE: string;

const problem = nodeProblem(process.versions.node, process.execPath);
if (problem) {
  console.error(problem);
  process.exitCode = 1;
} else {
  void import('./code-cache').then(({ runBundle }) => runBundle(BUNDLE));
}
