export { readResults as default } from './read-results.js';
