"""All that can be asked about a corpus, whether by HTTP or in a notebook."""

from typing import NamedTuple

from firth.explorer.offline import PageQuestions
from firth.explorer.questions.change import ChangeQuestions
from firth.explorer.questions.clouds import CloudQuestions
from firth.explorer.questions.corpus import CorpusQuestions
from firth.explorer.questions.reports import ReportQuestions
from firth.explorer.questions.senses import SenseQuestions
from firth.explorer.questions.studies import OpenStudies
from firth.explorer.questions.vectors import VectorQuestions
from firth.words.vectors import WordVectors


class Service(NamedTuple):
    """Each public method of a subject is a question, and gives the page its types."""

    corpus: CorpusQuestions
    vectors: VectorQuestions
    reports: ReportQuestions
    clouds: CloudQuestions
    senses: SenseQuestions
    change: ChangeQuestions
    page: PageQuestions


def service_for(studies: OpenStudies, given_vectors: WordVectors | None = None) -> Service:
    corpus = CorpusQuestions(studies.corpus, given_vectors)
    vectors = VectorQuestions(studies.corpus, given_vectors)
    return Service(
        corpus=corpus,
        vectors=vectors,
        reports=ReportQuestions(corpus.tools | vectors.tools),
        clouds=CloudQuestions(studies),
        senses=SenseQuestions(studies),
        change=ChangeQuestions(studies),
        page=PageQuestions(studies),
    )
