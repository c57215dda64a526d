// The names that the panel shows for the kinds of masked values.

import { type English, t, translated } from "../ui/language.js";

const LABELS: Record<string, English> = {
  PERSON: "Names",
  EMAIL: "Email addresses",
  PHONE: "Phone numbers",
  ADDRESS: "Postal addresses",
  DOB: "Birth dates",
  USERNAME: "User names",
  PASSWORD: "Passwords",
  SECRET: "Keys and tokens",
  CARD: "Card numbers",
  IBAN: "IBANs",
  ACCOUNT: "Account numbers",
  IP: "IP addresses",
  VALUE: "Other fields",
  TERM: "Your own terms",
};

export const isCommon = (kind: string) => kind in LABELS;

export function kindLabel(kind: string): string {
  const label = LABELS[kind];
  return label ? t(label) : translated(kind.replaceAll("_", " "));
}
