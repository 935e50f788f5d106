import { RecommendationControls } from './controls.js';
import { RecommendationResolver } from './recommendations.js';

export const recommendationResolvers = [RecommendationResolver, RecommendationControls];
