// Turns errors into sentences for the user.

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[\p{L}\d)]$/u.test(text) ? "." : "");
}
