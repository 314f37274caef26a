/** Why this Node cannot run the server, if it cannot. Node 21 and early 22 lack parts of 20.19. */
export function nodeProblem(version: string, path: string): string | undefined {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 3) || (major === 20 && minor >= 19)) return undefined;
  const needed = major > 20 ? '22.3' : '20.19';
  return `ankimcp needs Node ${needed} or later, but ${path} is Node ${version}. Install the LTS release from https://nodejs.org.`;
}
