import js from "@eslint/js";
import globals from "globals";

// Names and labels come from players and modules, so nothing may parse a string as markup.
const markup = "/^(innerHTML|outerHTML|insertAdjacentHTML|createContextualFragment|setHTMLUnsafe|parseHTMLUnsafe|srcdoc)$/";
const message = "Text stays text: build elements, and set textContent.";

export default [
  { ignores: ["internal/web/static/dist", "js/example/dist"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2023, sourceType: "module", globals: globals.browser },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-script-url": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-restricted-properties": [
        "error",
        { object: "document", property: "write", message },
        { object: "document", property: "writeln", message },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: `Identifier[name=${markup}]`, message },
        { selector: `Literal[value=${markup}]`, message },
        { selector: `TemplateElement[value.cooked=${markup}]`, message },
        { selector: "CallExpression[callee.property.name='parseFromString'] > Literal[value='text/html']", message },
      ],
    },
  },
  { files: ["benchmarks/colyseus/node/*.js", "js/test/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
