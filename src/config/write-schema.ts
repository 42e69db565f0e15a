import { writeFileSync } from 'node:fs';
import { assetPath } from '../base/asset-path.js';
import { settingsJsonSchema } from './json-schema.js';

// The last step of the build.
writeFileSync(assetPath('dist/supervise.schema.json'), settingsJsonSchema());
