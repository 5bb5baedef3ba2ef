import { z } from 'zod';

export const complexitySection = {
  complexity: z
    .strictObject({
      max: z.int().min(1).optional().describe('The limit for each function. With none set, 20 warns.'),
    })
    .optional(),
};
