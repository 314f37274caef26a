import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/errors';
import type { Forecast } from '../../src/features/planning/results';
import type { Replies, RequestFor } from '../../src/features/views/protocol';
import { ForecastChart } from '../charts/forecast';
import { HistoryChart } from '../charts/history';
import type { Ask } from '../hosts/host';
import { titleOf } from '../study/record';
import { Button } from '../parts/buttons';
import type { PageProps } from '../home/page';
import { Heading, Select } from '../home/parts';
import { Failure } from '../home/work';

const SPANS: [string, string][] = [
  ['30', 'A month'],
  ['90', 'Three months'],
  ['365', 'A year'],
];

/** The reviews of the days gone by, and the forecast for as many to come. */
export function Progress({ overview, ask }: PageProps): VNode {
  const [place, setPlace] = useState('0');
  const [span, setSpan] = useState('30');
  const scopes = overview.decks.map(({ scope }) => scope);
  const { source = 'store', deck_name } = scopes[Number(place)] ?? {};
  const request = { source, deck_name, days: Number(span) };
  const places = scopes.map((scope, at): [string, string] => [
    `${at}`,
    titleOf(scope).replaceAll('::', ' › '),
  ]);

  return (
    <>
      <Heading>Progress</Heading>
      <section class="page">
        <div class="choices">
          {places.length > 1 && <Select label="Deck" value={place} options={places} onChange={setPlace} />}
          <Select label="Period" value={span} options={SPANS} onChange={setSpan} />
        </div>
        <div class="contents" key={JSON.stringify(request)}>
          <Loaded
            action="history"
            {...{ ask, request }}
            draw={(history) => <HistoryChart history={history} />}
          />
          <Loaded
            action="forecast"
            {...{ ask, request }}
            draw={(forecast) => <ForecastChart forecast={forecast as Forecast} />}
          />
        </div>
      </section>
    </>
  );
}

interface LoadedProps<A extends 'history' | 'forecast'> {
  ask: Ask;
  action: A;
  request: RequestFor<A>;
  draw: (reply: Replies[A]) => VNode;
}

/** Each chart comes by itself, so that a slow forecast does not hold up the other. */
function Loaded<A extends 'history' | 'forecast'>({ ask, action, request, draw }: LoadedProps<A>): VNode {
  const [{ reply, failure }, setState] = useState<{ reply?: Replies[A]; failure?: string }>({});
  const load = (): void => {
    setState({});
    ask(action, request).then(
      (loaded) => setState({ reply: loaded }),
      (error) => setState({ failure: messageOf(error) }),
    );
  };
  useEffect(load, []);
  return (
    <div class="tile">
      {reply && draw(reply)}
      {!reply && !failure && <p class="quiet loading">Loading…</p>}
      <Failure of={{ failure }} />
      {failure && <Button onPress={load}>Try again</Button>}
    </div>
  );
}
