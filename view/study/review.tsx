import type { VNode } from 'preact';
import { FLAGS } from '../../src/features/views/flags';
import type { Controller } from './controller';
import { go } from '../app/address';
import { appearance } from '../app/appearance';
import { host } from '../app/client';
import { deckTitle } from '../app/words';
import { EditTool } from '../editor/edit-tool';
import { Counts } from '../parts/counts';
import { canUndo, gradesOf, ratingsOf, titleOf, total, type CardScreen } from './record';
import { CardFrame, LiveFrame } from './frames';
import { Button, Tool } from '../parts/buttons';
import { remindsOfScripts, ScriptsOffer } from './scripts-offer';

interface Props {
  view: Controller;
  screen: CardScreen;
}

export function Review({ view, screen }: Props): VNode {
  const { sitting, turn } = screen;
  const done = ratingsOf(sitting).length;
  const { fullscreen } = appearance.value;
  const { question, sources } = turn;
  const isOffering = view.menu === 'scripts' || remindsOfScripts(turn);
  return (
    <>
      <header class="studying">
        <Tool icon="back" label="Back to decks" onPress={() => go('/')} />
        <h1 dir="auto">{deckTitle(question.deck) || titleOf(sitting.scope)}</h1>
        {sitting.scope.practice && (
          <span class="badge" title="No rating is recorded">
            Practice
          </span>
        )}
        {sitting.remaining && <Counts remaining={sitting.remaining} />}
        {question.scripts && !isOffering && (
          <Tool
            icon="scripts"
            label={sources ? 'Turn scripts off' : 'Run scripts'}
            onPress={() => (sources ? view.allowScripts(false) : view.toggleMenu('scripts'))}
          />
        )}
        {fullscreen !== undefined && (
          <Tool
            icon="resize"
            label={fullscreen ? 'Leave full screen' : 'Full screen'}
            onPress={() => void host.setFullscreen?.(!fullscreen)}
          />
        )}
      </header>
      <progress aria-label="Progress" value={done} max={done + Math.max(1, total(sitting.remaining))} />
      {isOffering && question.scripts && <ScriptsOffer view={view} scripts={question.scripts} />}
      {sources ? (
        <LiveFrame key={turn.shownAt} view={view} screen={screen} sources={sources} />
      ) : (
        <CardFrame view={view} screen={screen} />
      )}
      <Answers view={view} screen={screen} />
      <Tools view={view} screen={screen} />
    </>
  );
}

function Answers({ view, screen: { sitting, turn } }: Props): VNode {
  const { answer } = turn;
  if (!answer) {
    return (
      <div class="answers">
        <Button key="show" class="primary" onPress={() => view.showAnswer()}>
          Show answer <kbd aria-hidden="true">Space</kbd>
        </Button>
      </div>
    );
  }
  return (
    <div class="answers">
      {gradesOf(sitting).map(({ grade, name }) => (
        <Button key={grade} class={`grade grade-${grade}`} onPress={() => view.rate(grade)}>
          <b>{name}</b> {!sitting.scope.practice && <small>{answer.intervals[grade - 1]}</small>}
          <kbd aria-hidden="true">{grade}</kbd>
        </Button>
      ))}
    </div>
  );
}

function Tools({ view, screen: { sitting, turn } }: Props): VNode {
  const { flag } = turn.question;
  return (
    <footer>
      <Tool icon="undo" label="Undo" shortcut="U" disabled={!canUndo(sitting)} onPress={() => view.undo()} />
      <Tool icon="skip" label="Skip" shortcut="S" onPress={() => view.skip()} />
      <Tool icon="suspend" label="Suspend" shortcut="@" onPress={() => view.suspend()} />
      <EditTool source={sitting.scope.source} card={turn.question.id} onSaved={() => view.reload()} />
      {flag !== undefined && (
        <Tool
          icon="flag"
          class={`flag-${flag}`}
          label={flag ? `${FLAGS[flag]} flag` : 'Flag'}
          shortcut="F"
          expanded={view.menu === 'flags'}
          onPress={() => view.toggleMenu('flags')}
        />
      )}
      {view.menu === 'flags' && (
        <div class="flags" role="group" aria-label="Flags">
          {FLAGS.map((name, number) => (
            <Tool
              key={name}
              icon="flag"
              class={`flag-${number}`}
              label={name}
              shortcut={String(number)}
              onPress={() => view.flag(number)}
            />
          ))}
        </div>
      )}
      <span class="gap" />
      {host.say && <Tool icon="explain" label="Explain this" shortcut="X" onPress={() => view.explain()} />}
      <Tool icon="finish" label="Finish" onPress={() => view.finish()} />
    </footer>
  );
}
