import { z } from 'zod';
import type { Item } from '../../core/plan/item.js';
import { shortCallOptions } from '../publish/preflight.js';
import type { Project } from '../startup/project.js';
import { GitHubApi } from './api.js';
import { asUserError, findHome } from './home.js';

/** Opens an issue in the user's own words, and returns its URL. */
export async function openIssue(project: Project, label: string, { title, detail }: Item): Promise<string> {
  const call = shortCallOptions(project);
  try {
    const api = new GitHubApi(await findHome(project, call), call);
    const issue = { title, body: detail, labels: [label] };
    return (await api.write(z.object({ html_url: z.string() }), 'POST', 'issues', issue)).html_url;
  } catch (error) {
    throw asUserError(error, 'GitHub did not confirm the new issue');
  }
}
