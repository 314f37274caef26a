import { TOOLSETS } from '../../config/variables';
import { Feature } from '../../toolkit';
import { GuideTool } from './guide.tool';
import { ReadMoreTool } from './read-more.tool';

@Feature({ toolsets: TOOLSETS, tools: [GuideTool, ReadMoreTool] })
export class HelpModule {}
