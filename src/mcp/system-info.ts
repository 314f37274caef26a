import * as os from 'node:os';
import type { ReadResourceResult } from '@modelcontextprotocol/server';
import { McpController, Resource } from '@rekog/mcp-nest';

const resource = { uri: 'system://info', mimeType: 'application/json' };

@McpController()
export class SystemInfo {
  @Resource({
    ...resource,
    name: 'system-info',
    description: 'The computer and Node version that the server runs on.',
  })
  read(): ReadResourceResult {
    const info = {
      platform: os.platform(),
      release: os.release(),
      type: os.type(),
      arch: os.arch(),
      cpus: os.availableParallelism(),
      totalMemory: os.totalmem(),
      freeMemory: os.freemem(),
      uptime: os.uptime(),
      nodeVersion: process.version,
      env: { NODE_ENV: process.env.NODE_ENV },
    };
    return { contents: [{ ...resource, text: JSON.stringify(info) }] };
  }
}
