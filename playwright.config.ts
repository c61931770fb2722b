import { defineConfig } from "@playwright/test";

export default defineConfig({
  testMatch: ["web/tests/*.spec.ts", "playground/tests/*.spec.ts"],
  fullyParallel: true,
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "dot",
  // `cargo xtask test` sets this. Playwright's own download of a browser is never needed.
  use: { launchOptions: { executablePath: process.env.CHROMIUM } },
});
