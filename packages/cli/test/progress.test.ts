import { withProgress } from '../src/progress';

async function shownBy(isTTY: boolean, TERM: string): Promise<string> {
  jest.replaceProperty(process, 'env', { TERM });
  let shown = '';
  const run = withProgress({ isTTY, columns: 12, write: (text) => (shown += text) }, (onStep) => {
    onStep('one');
    onStep('a step with a long name');
    throw new Error('stopped');
  });
  await expect(run).rejects.toThrow('stopped');
  return shown;
}

afterEach(() => jest.restoreAllMocks());

test('a terminal shows each step within its width, and is left clean after a failure', async () => {
  expect((await shownBy(true, 'xterm')).split('\r\x1b[K')).toEqual(['', 'one...', 'a step with', '']);
});

test('a pipe and a dumb terminal get nothing', async () => {
  expect(await shownBy(false, 'xterm')).toBe('');
  expect(await shownBy(true, 'dumb')).toBe('');
});
