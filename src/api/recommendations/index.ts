export const recommendationResolvers: (new () => object)[] = [];
