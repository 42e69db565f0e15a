import { scalar, section } from './values.js';

export const SUBJECT_VARIABLE = /\{\{\s*(subject|item\.id|item\.title)\s*\}\}/g;

export const commitSchema = section({
  subject: scalar('one line with {{subject}}, {{item.id}} or {{item.title}} in it, in quotes', (typed) => {
    const rest = typed.replace(SUBJECT_VARIABLE, '');
    return rest !== typed && !/\{\{|\p{Cc}/u.test(rest) ? typed : undefined;
  }).optional(),
});
