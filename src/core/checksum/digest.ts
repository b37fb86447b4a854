import { createHash, createHmac } from "node:crypto";
import type { Recipe } from "./recipe";

export function digestOf(covered: Buffer, { algorithm, secret, form }: Recipe, key = ""): string {
  return (secret ? createHmac(algorithm, key) : createHash(algorithm)).update(covered).digest(form);
}

export function recipeTitle({ secret }: Recipe): string {
  return secret ? "HMAC-SHA256" : "SHA-256";
}
