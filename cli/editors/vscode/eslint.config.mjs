import js from '@eslint/js';

// The type checker knows which names are defined.
export default [{ignores: ['target']}, js.configs.recommended, {rules: {'no-undef': 'off'}}];
