import { showStrayTags } from '../../src/content/stray-tags';

it.each([
  ['List<String> and <b>bold</b>', 'List&lt;String&gt; and <b>bold</b>'],
  ['Box<B>, \\(a<b\\)', 'Box&lt;B&gt;, \\(a&lt;b\\)'],
  ['a<b and c>d', 'a&lt;b and c&gt;d'],
  ['#include <stdio.h>', '#include &lt;stdio.h&gt;'],
])('shows %s', (html, shown) => expect(showStrayTags(html)).toBe(shown));

it.each([
  '<div style="color: red">never closed<BR><b>either',
  '<anki-mathjax>x</anki-mathjax><svg><path d="M0"/></svg>',
  '<script>for (i = 0; i<n; i++);</script><!-- a<b -->',
  '<img alt="a<b" src="a.png"><img alt="V -> I" src="b.png">',
  '1 < 2, 3<4',
])('leaves %s', (html) => expect(showStrayTags(html)).toBe(html));
