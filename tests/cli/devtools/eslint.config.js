// For ./run lint, which runs ESLint from the top of the checkout.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {rules: {'eqeqeq': 'error', 'no-var': 'error', 'prefer-const': 'error', 'no-eval': 'error'}},
  {files: ['tests/**'], languageOptions: {globals: globals.node}},
  {
    // A page's scripts share one scope, so it is tsc that knows which names exist.
    files: ['cmd/**'],
    languageOptions: {sourceType: 'script'},
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', {vars: 'local'}],
      'no-restricted-properties': ['error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(
          property => ({property, message: 'Names must stay text.'}))],
    },
  },
];
