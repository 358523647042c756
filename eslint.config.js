import js from "@eslint/js";
import globals from "globals";

export default [
  {ignores: ["target/", "data/"]},
  js.configs.recommended,
  {files: ["examples/**"], languageOptions: {globals: globals.nodeBuiltin}},
  {files: ["src/main/resources/api-page/**"], languageOptions: {globals: {SwaggerUIBundle: "readonly"}}},
  {
    files: ["src/main/resources/console/**"],
    languageOptions: {globals: globals.browser},
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Build elements with ui/dom.js, so that text stays text.",
        })),
      ],
    },
  },
];
