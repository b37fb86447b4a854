/// <reference path="../../types/migration.d.ts" />

/** @type {Migration} */
export default function migrate({ body }) {
  body.gold = Math.floor(body.coins / 100);
  body.silver = body.coins % 100;
  delete body.coins;
}
