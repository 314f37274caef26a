/** A phone's photo would be a burden to every sync, and a chat may not pass it on. */
const MAX_UNCHANGED_BYTES = 500_000;
const MAX_SIDE = 1600;
const JPEG_QUALITY = 0.85;
const EXTENSIONS: Record<string, string> = {
  'image/png': 'png',
  'image/jpeg': 'jpg',
  'image/gif': 'gif',
  'image/webp': 'webp',
};

/** A file that the user brought, as a picture that every Anki shows. */
export async function pictureOf(file: File): Promise<{ filename: string; data: string }> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`"${file.name}" is not a picture that can be added here. Use PNG, JPEG, GIF or WebP.`);
  });
  const extension = file.size <= MAX_UNCHANGED_BYTES ? EXTENSIONS[file.type] : undefined;
  const name = crypto.getRandomValues(new Uint32Array(2)).join('');
  return {
    filename: `paste-${name}.${extension ?? 'jpg'}`,
    data: extension ? await dataUrlOf(file) : asJpeg(bitmap),
  };
}

function dataUrlOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`"${file.name}" cannot be read.`));
    reader.readAsDataURL(file);
  });
}

function asJpeg(bitmap: ImageBitmap): string {
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, width, height);
  pen.drawImage(bitmap, 0, 0, width, height);
  return canvas.toDataURL('image/jpeg', JPEG_QUALITY);
}
