const RATE = 8000;

/** A WAV file of these pitches, in hertz, one after another. */
export function tones(pitches: number[], secondsEach = 0.5) {
  const length = Math.round(RATE * secondsEach);
  const samples = pitches.flatMap((pitch) =>
    Array.from(
      { length },
      (_, at) => 128 + 90 * (1 - at / length) * Math.sin((2 * Math.PI * pitch * at) / RATE),
    ),
  );
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(36 + samples.length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20); // uncompressed
  header.writeUInt16LE(1, 22); // one channel
  header.writeUInt32LE(RATE, 24);
  header.writeUInt32LE(RATE, 28); // bytes a second
  header.writeUInt16LE(1, 32); // bytes a sample
  header.writeUInt16LE(8, 34); // bits a sample
  header.writeUInt32LE(samples.length, 40);
  return Buffer.concat([header, Buffer.from(samples)]);
}
