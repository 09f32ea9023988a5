# Built from the root of a clone: docker build -f deploy/docker/Dockerfile .
FROM python:3.11-slim-bookworm

COPY pyproject.toml README.md .ci/constraints.txt /src/
COPY referee /src/referee
COPY seats /src/seats
RUN pip install --no-cache-dir --constraint /src/constraints.txt '/src[site]' && rm -r /src

# As in deploy/tmpfiles.conf: the site's user reads the database, and writes only data/site.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/referee referee \
 && useradd --uid 10002 --gid referee --no-create-home referee-site \
 && install -d -o referee -g referee -m 0750 /var/lib/referee /var/lib/referee/data \
 && install -d -o referee -g referee -m 0700 /var/lib/referee/backups \
 && install -d -o referee -g referee -m 2770 /var/lib/referee/data/site

USER referee
WORKDIR /var/lib/referee
VOLUME /var/lib/referee
ENTRYPOINT ["referee"]
CMD ["run"]
