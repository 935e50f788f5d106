export const notificationResolvers: (new () => object)[] = [];
