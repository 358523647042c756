import js from "@eslint/js";
import globals from "globals";

export default [
  {ignores: ["target/", "data/"]},
  js.configs.recommended,
  {files: ["examples/**"], languageOptions: {globals: globals.nodeBuiltin}},
  {files: ["src/main/resources/api-page/**"], languageOptions: {globals: {SwaggerUIBundle: "readonly"}}},
];
