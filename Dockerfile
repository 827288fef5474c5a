ARG BASE=python:3.11-slim-bookworm

FROM $BASE AS build
ARG PIP_CERT
WORKDIR /source
RUN python -m venv /opt/dyak
COPY requirements/sso.txt requirements/sso.txt
# python-ldap is always compiled, and so are a few other libraries on processors without ready wheels.
RUN apt-get update && apt-get install -y --no-install-recommends build-essential libldap-dev libsasl2-dev \
    && /opt/dyak/bin/pip install --no-cache-dir --no-deps --require-hashes -r requirements/sso.txt
COPY . .
RUN /opt/dyak/bin/pip install --no-cache-dir --no-deps .

FROM $BASE
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates fonts-liberation libarchive13 \
        libldap-2.5-0 libldap-common libreoffice-writer-nogui tesseract-ocr tesseract-ocr-rus \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home dyak \
    && install -d -o dyak -g dyak -m 700 /data
COPY --from=build /opt/dyak /opt/dyak
ENV PATH=/opt/dyak/bin:/usr/local/bin:/usr/bin:/bin DYAK_HOME=/data PYTHONUNBUFFERED=1
USER dyak
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["dyak"]
CMD ["serve", "--host", "0.0.0.0"]
