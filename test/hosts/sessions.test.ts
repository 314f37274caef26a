import { range } from 'es-toolkit';
import { colourAt, COLOURS } from '../support/pictures';
import { claudeCode, cline, codex, codexInCodeMode, converse, gemini, opencode } from './support/hosts';
import { PAGES, PICTURE, playSession, SKILL, unescaped } from './support/session';

describe.each(Object.entries({ claudeCode, codex, codexInCodeMode, gemini, opencode, cline }))(
  '%s',
  (_, host) => {
    let session: Awaited<ReturnType<typeof playSession>>;
    beforeAll(async () => {
      session = await playSession(host);
    }, 300_000);

    it('gives the model the method', () => {
      expect(session.seen.guide!.text).toMatch(/tutor for a sitting[^]*call `sync` again/);
    });

    it('shows the question before the answer, and records the rating', async () => {
      expect(session.seen.question!.text).toContain('Whose flag is this?');
      expect(session.seen.question!.text).not.toContain('Blueland');
      expect(session.seen.answer!.text).toContain('Blueland');
      const rated = await session.person.directly(({ call }) =>
        call('findNotes', { query: 'rated:1:3 Blueland' }),
      );
      expect(rated.count).toBe(1);
    });

    if (host === cline) {
      it('says that there is a picture, and sends none as text', () => {
        const { text, pictures } = session.seen.question!;
        expect([text, pictures]).toEqual([expect.stringContaining('cannot show you pictures'), []]);
        expect(text).not.toContain(PICTURE.toString('base64', 0, 12));
      });
    } else {
      it("shows the model the card's picture", () => {
        const colours = session.seen.question!.pictures.map((data) =>
          colourAt({ data, mimeType: 'image/png' }, 0.5, 0.5),
        );
        expect(colours).toEqual([COLOURS.blue]);
      });

      it('says which picture is which page', () => {
        expect(session.seen.scans!.pictures).toHaveLength(2);
        expect(unescaped(session.seen.scans!)).toMatch(
          /"page":2,[^}]*"picture":1}.*"page":3,[^}]*"picture":2}/,
        );
      });
    }

    it('adds notes', async () => {
      expect(unescaped(session.seen.added!)).toContain('"created":2');
      const { notes } = await session.person.directly(({ call }) =>
        call('notesInfo', { query: 'Europe', plain: true }),
      );
      expect(notes.map(({ fields }) => fields.Front)).toEqual(['Where is Lisboa?', 'Where is Zürich?']);
    });

    it('passes on every line of a long document, once', () => {
      const lines = session.book.flatMap(
        ({ text }) => text.match(/Page \d+, line \d+: the left ventricle/g) ?? [],
      );
      const all = range(1, PAGES + 1).flatMap((page) =>
        range(40).map((line) => `Page ${page}, line ${line}: the left ventricle`),
      );
      expect(session.book.length).toBeGreaterThan(1);
      expect(lines).toEqual(all);
    });

    it('passes on an error with its fix', () => {
      expect(unescaped(session.seen.error!)).toMatch(/no deck "Defualt".*Did you mean "Default"/);
    });

    it('tells the model the rule on answers before its first call', () => {
      // In code mode the model asks for the tools, and finds the rule with them.
      if (host === codexInCodeMode)
        expect(session.seen.guide!.text).toContain('Never reveal an answer early');
      else expect(session.first).toContain('Never reveal an answer early');
    });

    if (host !== cline) {
      it('finds the skills that setup installed', () => {
        expect(session.first).toContain(SKILL);
      });
    }

    if (host === claudeCode || host === gemini) {
      it('hands a prompt what is typed after its name', async () => {
        const command = host === gemini ? '/cards_from_document' : '/mcp__ankimcp__cards_from_document';
        const [request] = await converse(host, session.person, `${command} lecture.pdf`);
        expect(JSON.stringify(request)).toContain('The document is: lecture.pdf');
      });
    }
  },
);
