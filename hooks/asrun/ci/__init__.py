"""Reports for machines: JSON, JUnit XML, and GitHub's annotations and job summary."""
