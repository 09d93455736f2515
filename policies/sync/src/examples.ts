/** An Application for a rule's example. */
export const exampleApplication = (
  name: string,
  cluster: string,
  source = 'path: deploy',
): string => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: ${name}, namespace: argocd }
spec:
  project: default
  source: { repoURL: 'https://git.example.com/web.git', ${source} }
  destination: { name: ${cluster}, namespace: demo }
`;
