import type { Event, EventOf } from './events.js';
import type { MutableState } from './state.js';

/**
 * One function for each type of event. Each ignores an event about something it does not know,
 * so that a journal with a damaged line still opens.
 */
export type Reducers = { [Type in Event['type']]: (state: MutableState, event: EventOf<Type>) => void };
