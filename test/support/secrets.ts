import { createHash } from 'node:crypto';

export const random = (seed: string, length: number) =>
  createHash('sha512').update(seed).digest('base64').replace(/\W/g, '').slice(0, length);

const edge = (name: string) => `-----${name} RSA ${'PRIVATE'} KEY-----`;

/** Made up, and put together here so that no file holds one. */
export const SECRETS = {
  token: `gh${'p'}_${random('token', 36)}`,
  password: random('password', 20),
  key: [edge('BEGIN'), ...Array.from({ length: 12 }, (_, line) => random(`${line}`, 64)), edge('END')].join(
    '\n',
  ),
};

export const withSecrets = (text: string) =>
  text.replace(/<<(token|password|key)>>/g, (_, name: keyof typeof SECRETS) => SECRETS[name]);
