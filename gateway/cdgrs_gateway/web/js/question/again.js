// The signal that answers are out of date: something that they rest on has changed, or the user wants fresh ones.

const listeners = [];

export const askAgain = () => listeners.forEach((listener) => listener());

export const onAskAgain = (listener) => listeners.push(listener);
