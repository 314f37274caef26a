export { HelpModule } from './help.module';
export { readSkills, type Skill } from './skills';
