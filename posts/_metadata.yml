author:
  name:
    literal: The quizstats project
citation:
  type: webpage
  container-title: quizstats
