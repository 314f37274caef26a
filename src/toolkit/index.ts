export { count, quote, quoteAll, sentences, shortened, suggest } from '../wording';
export { parseArguments } from './arguments';
export {
  defineTool,
  defineWrite,
  type Effect,
  type Input,
  type Output,
  type PlanOf,
  type ToolDefinition,
  type ToolHandler,
} from './definition';
export { Feature, optionsOf } from './feature';
export { checkDocument, checkMediaFile } from './local-file';
export { Pace } from './pace';
export { pageResources, readPage } from './pages';
export { page, withinBudget } from './paging';
export { mapPlan, type Plan, type LazyPlan, unchanged, type Written } from './plan';
export { Reply } from './reply';
export { id, ids, nonBlank, offset, prose, success } from './schemas';
export { NO_ANKI, source, SourceChoice } from './source';
export { controllerOf, definitionOf, type ListedTool, Tool } from './tool';
export { ToolkitModule, ToolRunner } from './tool-runner';
export { Writer } from './writer';
